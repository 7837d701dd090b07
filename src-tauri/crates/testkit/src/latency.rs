//! Random delays on a request's way in and on its answer's way out, so that clients overtake one another.

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Clone, Default)]
pub struct Latency(Arc<Mutex<Option<(fastrand::Rng, Duration)>>>);

impl Latency {
    /// Each of the two delays takes up to `most`.
    pub fn set(&self, seed: u64, most: Duration) {
        *self.0.lock().unwrap() = Some((fastrand::Rng::with_seed(seed), most));
    }

    async fn wait(&self) {
        let delay = self.0.lock().unwrap().as_mut().map(|(random, most)| most.mul_f64(random.f64()));
        if let Some(delay) = delay {
            tokio::time::sleep(delay).await;
        }
    }
}

pub async fn delay(State(latency): State<Latency>, request: Request, next: Next) -> Response {
    latency.wait().await;
    let response = next.run(request).await;
    latency.wait().await;
    response
}
