//! A TCP relay on loopback, which stands for the network between two machines and can be cut.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

pub struct Relay {
    pub port: u16,
    state: Arc<Mutex<State>>,
    sent: Arc<AtomicU64>,
}

#[derive(Default)]
struct State {
    target: u16,
    is_cut: bool,
    is_dropped: bool,
    streams: Vec<TcpStream>,
    frozen: Vec<Arc<AtomicBool>>,
}

impl Relay {
    pub fn to(target: u16) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let (state, sent) = (Arc::new(Mutex::new(State { target, ..State::default() })), Arc::<AtomicU64>::default());
        let relay = Self { port: listener.local_addr().unwrap().port(), state: state.clone(), sent: sent.clone() };
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut state = state.lock().unwrap();
                if state.is_dropped {
                    return;
                } else if !state.is_cut
                    && let Ok(server) = TcpStream::connect((Ipv4Addr::LOCALHOST, state.target))
                {
                    let is_frozen = state.frozen.push_mut(Arc::default());
                    pass_on(&client, &server, sent.clone(), is_frozen.clone());
                    pass_on(&server, &client, Arc::default(), is_frozen.clone());
                    state.streams.extend([client, server]);
                }
            }
        });
        relay
    }

    pub fn point_to(&self, target: u16) {
        self.state.lock().unwrap().target = target;
    }

    /// Breaks every connection, and refuses new ones until [`Self::restore`].
    pub fn cut(&self) {
        let mut state = self.state.lock().unwrap();
        state.is_cut = true;
        state.streams.drain(..).for_each(|stream| _ = stream.shutdown(Shutdown::Both));
    }

    /// Makes the open connections go silent without closing them, as when a laptop's lid closes.
    pub fn freeze(&self) {
        self.state.lock().unwrap().frozen.iter().for_each(|is_frozen| is_frozen.store(true, Ordering::Relaxed));
    }

    pub fn restore(&self) {
        self.state.lock().unwrap().is_cut = false;
    }

    /// How many bytes the clients have sent so far.
    pub fn sent(&self) -> u64 {
        self.sent.load(Ordering::Relaxed)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.cut();
        self.state.lock().unwrap().is_dropped = true;
        // This wakes the thread that accepts.
        let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

fn pass_on(from: &TcpStream, to: &TcpStream, count: Arc<AtomicU64>, is_frozen: Arc<AtomicBool>) {
    let (Ok(mut from), Ok(mut to)) = (from.try_clone(), to.try_clone()) else { return };
    let _ = to.set_nodelay(true);
    std::thread::spawn(move || {
        let mut buffer = [0; 16 << 10];
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && (is_frozen.load(Ordering::Relaxed) || to.write_all(&buffer[..length]).is_ok())
        {
            count.fetch_add(length as u64, Ordering::Relaxed);
        }
        if !is_frozen.load(Ordering::Relaxed) {
            let _ = to.shutdown(Shutdown::Write);
        }
    });
}
