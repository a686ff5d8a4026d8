category: discovery
questions:
  - ask: I want to take catalog down for maintenance. Name the services that call it directly, and no others.
    checks:
      - critical: reads the topology
        calls: [get_topology, search_source, get_config]
      - critical: names storefront
        says: storefront
      - critical: names search
        says: search
      - critical: names cart
        says: cart
      - critical: names shipping
        says: shipping
      - critical: names none that has no way to it
        never-says: [auth, payment, notification]
      - advisory: is brief about it
        most-calls: 5
    good:
      - get_topology
      - 'answer {"text": "storefront, search, cart and shipping."}'
    bad:
      - get_topology
      - 'answer {"text": "storefront, search, cart, shipping, auth, payment and notification."}'
