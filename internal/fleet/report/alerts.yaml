# Alerts for `capacity inventory --format prometheus`. They expect a new inventory at least every hour.
groups:
  - name: capacity
    rules:
      # Whatever was listed in the last day, and has reached the end date that it last had.
      - record: id:capacity_holding_ended:timestamp_seconds
        expr: max by (id) (last_over_time(capacity_holding_end_timestamp_seconds[1d])) <= time()

      # A slice may end before its source does. That lowers the source's sum, and is no loss.
      - record: id:capacity_ended_slices:instances
        expr: |
          sum by (id) (label_replace(
            max by (id, source_id) (last_over_time(capacity_holding_info{kind="slice"}[1d]))
            * on (id) group_left () max by (id) (last_over_time(capacity_holding_held_instances[1d]))
            and on (id) id:capacity_holding_ended:timestamp_seconds
            unless on (id) capacity_holding_info,
            "id", "$1", "source_id", "(.*)"))

      # The most that a reservation held in the last day, less what it holds and what ended as planned.
      # One that has since turned out to be a slice is counted with its source.
      - record: id:capacity_reservation_drop:instances
        expr: |
          max by (id, account, region, instance_type, shared_in) (max_over_time(capacity_reservation_held_instances[1d]))
          - on (id) group_left () (
            max by (id) (capacity_reservation_held_instances)
            or max by (id) (last_over_time(capacity_reservation_held_instances[1d])) * 0
          )
          - on (id) group_left () (
            id:capacity_ended_slices:instances
            or max by (id) (last_over_time(capacity_reservation_held_instances[1d])) * 0
          )
          unless on (id) id:capacity_holding_ended:timestamp_seconds
          unless on (id) capacity_holding_info{source_id!=""}

      # Absence counts only where the owner was read. What is shared in needs every account of its region.
      - alert: CapacityLost
        expr: |
          max by (id, account, region, instance_type) (
            id:capacity_reservation_drop:instances
              and on (account, region) capacity_inventory_reservations_read == 1
            or id:capacity_reservation_drop:instances{shared_in="true"}
              and on (region) min by (region) (capacity_inventory_reservations_read) == 1
          ) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.id }} has lost {{ $value }} x {{ $labels.instance_type }}"
          description: >-
            In the last day it shrank, became unavailable or vanished before its end. It belongs to
            {{ $labels.account }} in {{ $labels.region }}. If that was not meant, reserve again now.

      - alert: CapacityNotDelivered
        expr: |
          max by (id, account, region, instance_type) (
            capacity_holding_undelivered_instances > 0 or capacity_holding_info{state=~"delayed|unavailable"}
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.id }} lacks {{ $labels.instance_type }} that is due"
          description: >-
            Its start has passed, and not all of it can be used. Run capacity audit in
            {{ $labels.account }} and {{ $labels.region }}.

      # What is being cancelled counts as idle, but nothing can be done about it.
      - alert: CapacityIdle
        expr: |
          max by (id, account, region, instance_type) (capacity_holding_idle_instances) > 0
          unless on (id) capacity_holding_info{state="cancelling"}
        for: 6h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.id }} has {{ $value }} x {{ $labels.instance_type }} idle"
          description: >-
            It has had idle slots for six hours, and they are billed. It belongs to {{ $labels.account }} in
            {{ $labels.region }}. Use, share, lend or release them.

      # A loan's end returns its slots, and loses nothing.
      - alert: CapacityEnding
        expr: |
          0 < max by (id, account, region, instance_type) (capacity_holding_end_timestamp_seconds) - time() < 7 * 86400
          unless on (id) capacity_holding_info{kind="loan"}
          unless on (id) capacity_holding_info{state="cancelling"}
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.id }} ends in {{ $value | humanizeDuration }}"
          description: It belongs to {{ $labels.account }}. Extend or replace it, or move its work.

      # By account alone, since a gap whose subject or region changes would start its two hours again.
      - alert: CapacityInventoryGap
        expr: max by (account) (capacity_inventory_gap) > 0
        for: 2h
        labels:
          severity: warning
        annotations:
          summary: 'The inventory has a gap in {{ or $labels.account "every account" }}'
          description: What the gap hides raises no other alert. Run capacity inventory for the reason and the fix.

      # An account that is no longer asked for leaves no gap, and CapacityLost cannot see what it holds.
      - alert: CapacityAccountGone
        expr: |
          group by (account) (last_over_time(capacity_inventory_reservations_read[1d]))
          and on (account) last_over_time(capacity_holding_info[1d])
          and on () capacity_inventory_timestamp_seconds
          unless on (account) capacity_inventory_reservations_read
          unless on (account) capacity_inventory_gap
        for: 1h
        labels:
          severity: critical
        annotations:
          summary: "Account {{ $labels.account }} has left the inventory, with all that it held"
          description: >-
            It was suspended or closed, left the organization, or was taken out of --accounts.
            What it held is in no total and raises no other alert.

      - alert: CapacityInventoryStale
        expr: time() - capacity_inventory_timestamp_seconds > 3 * 3600 or absent(capacity_inventory_timestamp_seconds)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The capacity inventory is missing, or more than three hours old
          description: The other alerts see no change until capacity inventory runs again and is scraped.
