cp -R "$CHECKOUT/examples/modules" modules
