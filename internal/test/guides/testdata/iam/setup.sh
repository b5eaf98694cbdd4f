cp "$CHECKOUT"/examples/iam/*.json .
