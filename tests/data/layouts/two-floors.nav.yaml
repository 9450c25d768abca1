building_name: annex
levels:
  L1:
    lanes:
    - [0, 1, {speed_limit: 0.3, orientation_constraint: backward}]
    - [1, 0, {speed_limit: 0.3, orientation_constraint: forward}]
    - [1, 2, {door_name: gate}]
    - [2, 1, {door_name: gate}]
    vertices:
    - [0, 0, {name: dock, is_charger: true}]
    - [5, 0, {name: '007', pickup_dispenser: shelf}]
    - [10, 0, {name: '', lift: car}]
  L2:
    lanes:
    - [0, 1, {}]
    - [1, 0, {}]
    vertices:
    - [10, 0, {name: '', lift: car}]
    - [5, 0, {name: ward, dropoff_ingestor: bed}]
