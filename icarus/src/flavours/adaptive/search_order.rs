//! The order of searches that finds the treasure soonest.

/// Searches to be made one after another. Tables have a row and a column for each.
pub(super) struct SearchOrder {
    /// The chance that each search finds the treasure.
    pub chances: Vec<f32>,
    /// The chance that none does.
    pub elsewhere: f32,
    /// The steps from Icarus to each search.
    pub approach: Vec<f32>,
    /// The steps between two searches.
    pub between: Vec<f32>,
    /// The mean steps wasted by making the row's search first, when the column's would find the treasure.
    pub delay: Vec<f32>,
}

impl SearchOrder {
    /// The search to begin with.
    pub fn first(&self) -> Option<usize> {
        let mut order = self.nearest_first();
        for _ in 0..order.len() {
            let Some([from, middle, to]) = self.best_swap(&order) else { break };
            order[from..to].rotate_left(middle - from);
        }
        order.first().copied()
    }

    fn steps(&self, from: Option<usize>, to: usize) -> f32 {
        from.map_or(self.approach[to], |from| self.between[from * self.chances.len() + to])
    }

    /// Without loops this is depth-first, which no order beats unless the chances are uneven.
    fn nearest_first(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.chances.len()).collect();
        for place in 0..order.len() {
            let last = order[..place].last().copied();
            let steps = |&at: &usize| self.steps(last, order[at]);
            let nearest = (place..order.len()).min_by(|a, b| steps(a).total_cmp(&steps(b))).unwrap_or(place);
            order[place..=nearest].rotate_right(1);
        }
        order
    }

    /// The two parts of the order `from..middle` and `middle..to` whose exchange saves most steps, if any does.
    fn best_swap(&self, order: &[usize]) -> Option<[usize; 3]> {
        let count = order.len();
        // The chance from each place onward, and the step at which each place is reached.
        let (mut onward, mut reached) = (vec![self.elsewhere; count + 1], vec![0.0; count]);
        for place in (0..count).rev() {
            onward[place] = onward[place + 1] + self.chances[order[place]];
        }
        for place in 1..count {
            reached[place] = reached[place - 1] + self.steps(Some(order[place - 1]), order[place]);
        }
        let (mut best, mut least) = (None, -1e-3);
        let mut overtaking = vec![0.0; count];
        for middle in 1..count {
            overtaking.fill(0.0);
            let (early_end, late_start) = (order[middle - 1], order[middle]);
            for from in (0..middle).rev() {
                let (before, early_start) = (order[..from].last().copied(), order[from]);
                let shortcut = self.steps(before, late_start) - self.steps(before, early_start);
                let late_shift = shortcut - (reached[middle] - reached[from]);
                let early_chance = onward[from] - onward[middle];
                let mut delay = 0.0;
                for last in middle..count {
                    let late_end = order[last];
                    overtaking[last] += self.delay[late_end * count + early_start]
                        - self.delay[early_start * count + late_end];
                    delay += overtaking[last];
                    let early_shift = shortcut + reached[last] - reached[middle]
                        + self.between[late_end * count + early_start];
                    let rejoin = order.get(last + 1).map_or(0.0, |&next| {
                        self.between[early_end * count + next] - self.between[late_end * count + next]
                    });
                    let rest_shift = early_shift + reached[middle - 1] - reached[last] + rejoin;
                    let change = delay
                        + early_shift * early_chance
                        + late_shift * (onward[middle] - onward[last + 1])
                        + rest_shift * onward[last + 1];
                    if change < least {
                        (best, least) = (Some([from, middle, last + 1]), change);
                    }
                }
            }
        }
        best
    }
}
