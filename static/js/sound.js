// The show's sounds, all synthesised. Silent until setSound(true), but for a knight's own call.

let audio = null;
let wanted = false;

export function wakeSound() {
  audio ??= new AudioContext();
  audio.resume();
}

export function setSound(on) {
  wanted = on;
  if (on) wakeSound();
}

// A browser keeps sound suspended until the page is touched, as when a saved choice is restored on load.
function resume() {
  if (wanted) audio.resume();
}
for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, resume);

const isAudible = () => wanted && audio.state === "running";

function voice(source, { at = 0, length, volume, filter = "lowpass", cutoff = 2400, held = 0 }) {
  const start = audio.currentTime + at;
  const level = new GainNode(audio, { gain: 0 });
  level.gain.setValueAtTime(0, start);
  level.gain.linearRampToValueAtTime(volume, start + (held ? 0.03 : 0.003));
  if (held) level.gain.setValueAtTime(volume, start + length * held);
  level.gain.exponentialRampToValueAtTime(0.001, start + length);
  source.connect(new BiquadFilterNode(audio, { type: filter, frequency: cutoff })).connect(level).connect(audio.destination);
  source.start(start);
  source.stop(start + length);
}

function tone(type, frequency, shape) {
  if (isAudible()) voice(new OscillatorNode(audio, { type, frequency }), shape);
}

function noise(shape) {
  if (!isAudible()) return;
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * shape.length), audio.sampleRate);
  buffer.copyToChannel(buffer.getChannelData(0).map(() => Math.random() * 2 - 1), 0);
  voice(new AudioBufferSourceNode(audio, { buffer }), shape);
}

function trumpet(notes) {
  let at = 0;
  for (const [frequency, length] of notes) {
    for (const interval of [1, 0.75]) {
      const note = new OscillatorNode(audio, { type: "sawtooth", frequency: frequency * interval });
      voice(note, { at, length, volume: 0.09, held: 0.7 });
    }
    at += length;
  }
}

export function hoofbeats() {
  for (const at of [0, 0.07, 0.15, 0.35, 0.42, 0.5]) {
    noise({ at, length: 0.07, volume: 0.7, filter: "bandpass", cutoff: 520 });
    tone("sine", 95, { at, length: 0.1, volume: 0.4 });
  }
}

export function crack() {
  for (const at of [0, 0.03, 0.08]) noise({ at, length: 0.22, volume: 0.35, filter: "highpass", cutoff: 1100 });
  tone("triangle", 120, { length: 0.2, volume: 0.4 });
}

export function die() {
  for (const at of [0, 0.09, 0.15, 0.19]) noise({ at, length: 0.03, volume: 0.5, filter: "bandpass", cutoff: 2600 });
}

export function ring() {
  for (const frequency of [1180, 1770, 2630]) tone("sine", frequency, { length: 0.5, volume: 0.08, cutoff: 6000 });
}

export function fall() {
  noise({ length: 0.5, volume: 0.8, cutoff: 320 });
  for (const at of [0.04, 0.16, 0.24]) tone("square", 610 + at * 900, { at, length: 0.12, volume: 0.05 });
}

export function fanfare() {
  if (isAudible()) trumpet([[392, 0.16], [392, 0.16], [392, 0.16], [523, 0.5], [392, 0.22], [523, 0.22], [659, 0.22], [784, 1.1]]);
}

export function horn() {
  if (audio?.state === "running") trumpet([[294, 0.25], [440, 0.8]]);
}
