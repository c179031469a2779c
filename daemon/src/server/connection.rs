//! One client's call. Whatever it sends, or fails to send, ends only its own connection.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base::lock;
use e2e_impactd_proto::wire;
use e2e_impactd_proto::wire::{Call, GREETING, HEARTBEAT, MAX_CALL_BYTES, Reply};
use interprocess::local_socket::tokio::Stream;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::worker::Outcome;
use super::{Ending, Shared};

/// For a client to send its call, and to take each reply.
const CLIENT_PATIENCE: Duration = Duration::from_secs(5);

pub async fn serve(stream: Stream, shared: Arc<Shared>) -> io::Result<()> {
    let ending = match timeout(CLIENT_PATIENCE, read_call(&stream)).await?? {
        Call::Status => return send(&stream, &Reply::Status(shared.engine.health())).await,
        Call::Stop => Ending::Stopped,
        Call::Ask { build, .. } if build != shared.build => Ending::Replaced,
        Call::Ask { request, .. } => match answer(&stream, &shared, request).await? {
            Some(ending) => ending,
            None => return Ok(()),
        },
    };
    let told = send(&stream, &Reply::Leaving).await;
    let _ = shared.endings.send(ending);
    told
}

async fn answer(stream: &Stream, shared: &Shared, request: Vec<u8>) -> io::Result<Option<Ending>> {
    let mut ticket = shared.worker.submit(request);
    let reply = loop {
        *lock(&shared.last_asked) = Instant::now();
        match timeout(HEARTBEAT, &mut ticket.outcome).await {
            Ok(outcome) => match outcome.map_err(io::Error::other)? {
                Outcome::Answer(answer) => break Reply::Answer(answer),
                Outcome::TurnedOff => return Ok(Some(Ending::TurnedOff)),
            },
            // Sending fails once the client has gone, which drops the ticket.
            Err(_) => send(stream, &Reply::Working(shared.engine.progress())).await?,
        }
    };
    send(stream, &reply).await.map(|()| None)
}

async fn read_call(stream: &Stream) -> io::Result<Call> {
    let mut stream = BufReader::new(stream);
    let mut greeting = [0; GREETING.len()];
    stream.read_exact(&mut greeting).await?;
    let length = stream.read_u32_le().await?;
    if greeting != *GREETING || length as usize > MAX_CALL_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut body = Vec::new();
    stream.take(length.into()).read_to_end(&mut body).await?;
    wire::decode::<_, MAX_CALL_BYTES>(&body)
}

async fn send(mut stream: &Stream, reply: &Reply) -> io::Result<()> {
    timeout(CLIENT_PATIENCE, stream.write_all(&wire::frame(reply)?)).await?
}
