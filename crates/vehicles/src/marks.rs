//! A set of small numbers that is emptied in no time.

pub(crate) struct Marks {
    stamps: Vec<u32>,
    stamp: u32,
}

impl Marks {
    /// An empty set of the numbers below `bound`.
    pub(crate) fn new(bound: usize) -> Self {
        Self { stamps: vec![0; bound], stamp: 1 }
    }

    pub(crate) fn clear(&mut self) {
        if self.stamp == u32::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    /// Returns whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, number: u32) -> bool {
        std::mem::replace(&mut self.stamps[number as usize], self.stamp) != self.stamp
    }

    pub(crate) fn extend(&mut self, numbers: &[u32]) {
        for &number in numbers {
            self.stamps[number as usize] = self.stamp;
        }
    }

    #[inline]
    pub(crate) fn contains(&self, number: u32) -> bool {
        self.stamps[number as usize] == self.stamp
    }
}
