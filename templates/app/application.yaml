# An application for marathon. Its services are the folders in services/.
# After any edit in this folder, run: marathon faults validate --app THIS-FOLDER
name: cinema
# The service that users reach.
entry: kiosk
journeys-per-second: 2

# Each message on a topic becomes a request to the route.
subscriptions:
  - { topic: booking.made, service: bookings, route: onBooked }

# Values that all work equally well. Harmless commits choose among them.
tunables:
  kiosk:
    party.maxSize: [8, 10, 12]
  shows:
    programme.cacheSeconds: [3, 5, 10]

# Values that look right and break a journey, under the name of a config mechanism. Each becomes a fault.
wrong-settings:
  tight-limit:
    kiosk: { party.maxSize: 3 }
  wrong-rate:
    bookings: { group.discountPercent: 1 }

# Requests that strangers send, and that are rightly refused. They are noise.
stray-requests:
  - { name: scanner, route: wp-login.php, refused-by: [kiosk] }

# A mechanism that fits any service is tried in at most this many places. More make validation slower.
sites-per-mechanism: 1
