cp "$TESTDATA/../provider.tf" .
