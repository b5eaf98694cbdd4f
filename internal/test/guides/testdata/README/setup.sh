# Generated usage with a floor of 32 GPUs, from the tutorial's instances.
capacity sandbox --listen 127.0.0.1:4599 --scenario tutorial &
curl --silent --fail "$AWS_ENDPOINT_URL/_sandbox/usage.csv" |
  awk -F, 'NR == 1 { print "time,gpus"; next } { print $1 "," $5 * 8 }' >usage.csv
# The page says that it needs none.
unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY
