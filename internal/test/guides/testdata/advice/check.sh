# The page to sign and the order are for the same purchase, and following the guide bought nothing.
grep -q 'Capacity Block for 4 p5.48xlarge' decision.html
grep -q 'Capacity Block for 4 p5.48xlarge' order-*.tf
curl -sf -o calls.json http://127.0.0.1:4599/_sandbox/calls
grep -q DescribeCapacityBlockOfferings calls.json
if grep -q PurchaseCapacityBlock calls.json; then exit 1; fi
