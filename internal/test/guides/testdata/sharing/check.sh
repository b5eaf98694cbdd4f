# The page says that its second apply makes one move call.
test "$(curl --silent "$AWS_ENDPOINT_URL/_sandbox/calls" | grep -o '"MoveCapacityReservationInstances"' | wc -l)" -eq 1
