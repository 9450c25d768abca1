# Settings for a gridtick mission. Put these in place of the same keys in your Nav2 parameters.
# They are for Humble to Lyrical, and each release passes over the keys that it does not know.
controller_server:
  ros__parameters:
    controller_frequency: FREQUENCY
    controller_plugins: ["FollowPath"]
    goal_checker_plugins: ["general_goal_checker"]
    progress_checker_plugin: "progress_checker" # Humble
    progress_checker_plugins: ["progress_checker"]
    path_handler_plugins: ["PathHandler"] # Lyrical
    progress_checker:
      plugin: "nav2_controller::SimpleProgressChecker"
      required_movement_radius: 0.1
      movement_time_allowance: PATIENCE
    general_goal_checker:
      plugin: "nav2_controller::SimpleGoalChecker"
      stateful: true
      xy_goal_tolerance: TOLERANCE
      # The robot turns at the start of the next goal, so any facing will do.
      yaw_goal_tolerance: 3.15
    PathHandler:
      plugin: "nav2_controller::FeasiblePathHandler"
      max_robot_pose_search_dist: SEARCH
    FollowPath:
      plugin: "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"
      desired_linear_vel: TOP_SPEED
      max_linear_vel: TOP_SPEED # Lyrical
      lookahead_dist: LOOKAHEAD
      use_velocity_scaled_lookahead_dist: false
      # A longer search would find a pose of the next lane, and skip all before it.
      max_robot_pose_search_dist: SEARCH
      allow_reversing: false
      use_rotate_to_heading: true
      rotate_to_heading_min_angle: TURN_FROM
      rotate_to_heading_angular_vel: TURN_RATE
      max_angular_accel: TURN_ACCELERATION
      use_regulated_linear_velocity_scaling: true
      regulated_linear_scaling_min_radius: SLOW_RADIUS
      regulated_linear_scaling_min_speed: LEAST_SPEED
      approach_velocity_scaling_dist: APPROACH
      min_approach_linear_velocity: LEAST_SPEED
      # Much of the route is along walls, where this would slow the robot.
      use_cost_regulated_linear_velocity_scaling: false
      use_collision_detection: true
