# The reservation, its slice and the fill have all ended, by the sandbox's own account.
curl --silent "$AWS_ENDPOINT_URL/_sandbox/reservations" | jq -e 'length == 3 and all(.live | not)'
