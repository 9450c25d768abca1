rmf_fleet:
  name: runner
  limits: {linear: [1.0, 0.6], angular: [0.5, 1.5]}
  profile: {footprint: 0.4, vicinity: 0.7}
  reversible: True
  battery_system: {voltage: 24, capacity: 50, charging_current: 25}
  mechanical_system: {mass: 100, friction_coefficient: 0.1}
  ambient_system: {power: 21.9}
