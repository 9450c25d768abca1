name: cleaner
radius: 0.17        # m
margin: 0.05        # kept from walls
speed: 0.3          # m/s
acceleration: 0.5   # m/s², and braking too
turn_rate: 60       # degrees a second
battery: {hours: 0.25, charge_hours: 0.5}
