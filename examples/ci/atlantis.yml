# The server's repos.yaml, with --enable-policy-checks. Write the rules with:
#   capacity policies export --host atlantis --settings capacity.yaml /etc/atlantis/capacity
policies:
  owners:
    teams: [capacity-reviewers]
  policy_sets:
    - name: capacity
      source: local
      path: /etc/atlantis/capacity
