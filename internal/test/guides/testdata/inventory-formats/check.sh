# On the page's own metrics, its query gives the totals of --group-by tag:team.
cat > query.yaml <<YAML
tests:
  - input_series:
$(grep -E '^capacity_holding_(idle_monthly_cost|tag.*key="team")' capacity.prom |
  sed -E "s/(.*) (.*)/      - {series: '\1', values: '\2'}/")
    promql_expr_test:
      - expr: '$(cat idle-by-team.promql)'
        exp_samples:
          - {labels: '{value="serving"}', value: 94608}
          - {labels: '{value="research"}', value: 84096}
          - {labels: '{value="platform"}', value: 21024}
          - {labels: '{value="analytics"}', value: 876}
YAML
promtool test rules query.yaml
promtool check rules capacity.rules.yaml
