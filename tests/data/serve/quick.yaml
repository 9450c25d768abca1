radius: 0.3
speed: 20
acceleration: 200
turn_rate: 3000
