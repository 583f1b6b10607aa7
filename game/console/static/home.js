// Shows the first page again when the session's window closes.

const POLL_MS = 1000;

while (await (await fetch("home/playing")).json()) {
  await new Promise((wake) => setTimeout(wake, POLL_MS));
}
location.reload();
