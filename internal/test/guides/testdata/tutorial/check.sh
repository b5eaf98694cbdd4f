# The corrected pull request is on main, and all that was bought is one reservation of 4, now cancelled.
git show main:serving.tf | grep -q 'instance_count    = 4'
ledger=$(curl --silent --fail "$AWS_ENDPOINT_URL/_sandbox/ledger" | jq -c 'map([.event, .count])')
echo "$ledger"
[ "$ledger" = '[["reserve",4],["cancel",4]]' ]
