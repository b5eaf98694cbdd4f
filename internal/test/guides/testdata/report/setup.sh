cp "$CHECKOUT"/internal/gate/report/testdata/over-the-limits/{plan.json,capacity.yaml} .
