capacity sandbox --listen 127.0.0.1:4599 --scenario fleet &
now=$(date +%s)

# CloudWatch has 91 days of two Auto Scaling groups.
group() {
  awk -v now="$now" -v name="$1" -v instances="$2" 'BEGIN {
    printf "{\"namespace\": \"AWS/AutoScaling\", \"name\": \"GroupInServiceInstances\", "
    printf "\"dimensions\": {\"AutoScalingGroupName\": \"%s\"}, \"samples\": [", name
    for (hour = 2184; hour >= 0; hour--) printf "[%d, %d]%s", now - now % 3600 - hour * 3600, instances, hour ? "," : "]}"
  }'
}
echo "[$(group search 4), $(group ads 2)]" | curl -sf --data-binary @- http://127.0.0.1:4599/_sandbox/metrics

# Prometheus has a little over a day of three pods. Two of them are on nodes of the page's pool.
series() {
  awk -v now="$now" -v series="$1" -v value="$2" 'BEGIN {
    for (time = now - 26 * 3600; time <= now + 3600; time += 240) printf "%s %d %d\n", series, value, time
  }'
}
pod() {
  series "kube_pod_container_resource_requests{namespace=\"ml\",pod=\"$1\",container=\"main\",node=\"$1\",resource=\"nvidia_com_gpu\"}" "$3"
  series "kube_pod_status_phase{namespace=\"ml\",pod=\"$1\",phase=\"Running\"}" 1
  series "kube_node_info{node=\"$1\"}" 1
  series "kube_node_labels{node=\"$1\",label_node_kubernetes_io_instance_type=\"$2\",label_topology_kubernetes_io_zone=\"us-east-1a\"}" 1
}
{ pod a p5.48xlarge 8; pod b p5.48xlarge 8; pod c g5.12xlarge 4; echo '# EOF'; } >series.txt
promtool tsdb create-blocks-from openmetrics --max-block-duration=60h series.txt tsdb >/dev/null

# The log says when the server is ready. It stops if its port is taken, and then another is tried.
for _ in 1 2 3 4 5; do
  port=$((20000 + RANDOM % 10000))
  prometheus --config.file=/dev/null --storage.tsdb.path=tsdb --web.listen-address=127.0.0.1:$port >prometheus.log 2>&1 &
  while kill -0 $! 2>/dev/null && ! grep -q 'Server is ready' prometheus.log; do sleep 0.1; done
  if kill -0 $! 2>/dev/null; then break; fi
done
export PROMETHEUS_URL=http://127.0.0.1:$port TF_VAR_prometheus_url=http://127.0.0.1:$port
