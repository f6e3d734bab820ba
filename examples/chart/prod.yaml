# More than any node of examples/shop has.
resources:
  requests:
    cpu: 8
