//! The engine's life in this process. It starts beside the window, so a slow login shell doesn't delay that,
//! and a data folder that can't be opened becomes an error that the window shows.

use orchai_core::follower::Follower;
use orchai_core::process;
use orchai_core::{Api, Engine, Host, Result, Scope, logging};
use tauri::{AppHandle, Manager};
use tokio::sync::{Mutex, OnceCell};

pub struct Backend {
    /// Called before the engine starts, so that it misses no event.
    follow: fn(&AppHandle, Follower),
    api: OnceCell<Result<Api>>,
    running: Mutex<Option<Running>>,
}

struct Running {
    engine: Engine,
    /// The log file and the window's lock, which last as long as the engine.
    _guards: Box<dyn Send>,
}

pub async fn api(app: &AppHandle) -> Result<Api> {
    let backend = app.state::<Backend>();
    backend.api.get_or_init(|| backend.start(app)).await.clone()
}

/// None while it is starting, and if it could not.
pub fn running(app: &AppHandle) -> Option<Api> {
    app.state::<Backend>().api.get()?.clone().ok()
}

/// Keeps the database's waits off the threads that serve the window and the engine.
pub async fn blocking<T: Send + 'static>(
    app: &AppHandle,
    call: impl FnOnce(Api) -> Result<T> + Send + 'static,
) -> Result<T> {
    let api = api(app).await?;
    tokio::task::spawn_blocking(move || call(api)).await?
}

impl Backend {
    pub fn new(follow: fn(&AppHandle, Follower)) -> Self {
        Self { follow, api: OnceCell::new(), running: Mutex::default() }
    }

    async fn start(&self, app: &AppHandle) -> Result<Api> {
        let mut host = Host::current()?;
        if let Some(env) = process::login_environment(&host).await {
            host.env = env;
        }
        let api = tokio::task::spawn_blocking(|| Api::open(host)).await??;
        let guards = (logging::init(&api.context().host)?, api.announce_window()?);
        (self.follow)(app, api.follow()?);
        let mut running = self.running.lock().await;
        *running = Some(Running { engine: Engine::start(&api, Scope::Everything), _guards: Box::new(guards) });
        Ok(api)
    }

    /// Stops the engine and its running steps. They are resumed at the next start.
    pub async fn stop(&self) {
        if let Some(Running { engine, _guards }) = self.running.lock().await.take() {
            engine.shutdown().await;
        }
    }
}
