name: ours
app: shop
faults:
  - name: fee-on-whole-dollars
    mechanism: rounding-error
    service: payment
    file: index.js
    edits:
      - find: Math.round((amountCents * ctx
        replace: Math.round((Math.round(amountCents / 100) * 100 * ctx
  - name: small-basket
    service: cart
    setting: cart.maxQuantity
    value: 2
    zones: one
