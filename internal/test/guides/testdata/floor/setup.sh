# The outage is at 15:00 UTC, 28 days ago, which is the period that the page excludes.
awk -v now="$(date +%s)" 'BEGIN {
  outage = now - now % 86400 - 28 * 86400 + 15 * 3600
  print "time,gpus"
  for (hour = 0; hour < 2160; hour++) {
    time = now - now % 3600 - (2160 - hour) * 3600
    isOut = time >= outage && time < outage + 4 * 3600
    printf "%d,%d\n", time, isOut ? 0 : 32 + (hour % 24 < 10 ? 16 : 0)
  }
}' >outage.csv
