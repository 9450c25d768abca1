//! A master control that drives a live fleet over VDA 5050.
