//! Lanes held to plain sampling.
