# Prints 90 days of a generated hourly bill. Four instances always run, at $25 an hour each, and two more by day.
awk -v now="$(date +%s)" 'BEGIN {
  printf "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,line_item_product_code,"
  printf "line_item_usage_type,line_item_resource_id,line_item_availability_zone,"
  print "line_item_usage_amount,line_item_unblended_cost"
  for (hour = 0; hour < 2160; hour++) {
    start = now - now % 3600 - (2160 - hour) * 3600
    for (instance = 0; instance < (hour % 24 < 10 ? 6 : 4); instance++)
      printf "%d,%d,Usage,AmazonEC2,BoxUsage:p4d.24xlarge,i-%d,us-east-1a,1,25\n", start, start + 3600, instance
  }
}'
