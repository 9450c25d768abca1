name: annex
levels:
  L1:
    vertices:
      - [0, 0, 0, dock, {is_charger: [4, true]}]
      - [100, 0, 0, "007", {pickup_dispenser: [1, shelf]}]
      - [200, 0, 0, ""]
      - [150, -20, 0, ""]
      - [150, 20, 0, ""]
      - [100, 60, 0, bay, {is_parking_spot: [4, true]}]
    lanes:
      - [0, 1, {bidirectional: [4, true], graph_idx: [2, 0], speed_limit: [3, 0.3], orientation: [1, backward]}]
      - [1, 2, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [1, 2, {bidirectional: [4, true], graph_idx: [2, 1]}]
      - [1, 5, {bidirectional: [4, true], graph_idx: [2, 1], mutex: [1, nook]}]
    doors:
      - [3, 4, {name: [1, gate]}]
    walls:
      - [0, 3, {}]
    measurements:
      - [0, 1, {distance: [3, 5]}]
    fiducials:
      - [0, 0, a]
      - [200, 0, b]
  L2:
    # Drawn at twice the size, and a quarter turn clockwise.
    vertices:
      - [50, 400, 0, ""]
      - [50, 200, 0, ward, {dropoff_ingestor: [1, bed]}]
    lanes:
      - [0, 1, {bidirectional: [4, true], graph_idx: [2, 0]}]
    fiducials:
      - [50, 0, a]
      - [50, 400, b]
lifts:
  car: {x: 200, y: 0, yaw: 0, width: 2, depth: 2, level_doors: {L1: [door], L2: [door]}}
