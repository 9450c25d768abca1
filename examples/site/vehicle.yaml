name: carrier
length: 0.9         # m
width: 0.6
margin: 0.05        # kept on every side
speed: 1.5          # m/s
acceleration: 0.5   # m/s², and braking too
turn_rate: 45       # degrees a second
reverses: false
battery: {hours: 8, charge_hours: 1}
