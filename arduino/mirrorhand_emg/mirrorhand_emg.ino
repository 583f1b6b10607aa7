// Sends MyoWare or other analog EMG sensors to mirrorhand: emg:serial/PORT
// Each line is one sample: a counter, by which repeats are noticed, then one number for each sensor.
//
// Never wear the sensors while the computer is plugged into the mains, unless through a USB isolator.

const int PINS[] = {A0};  // Two sensors: {A0, A1}. At this rate the line has room for three.
const unsigned long RATE_HZ = 500;
const unsigned long BAUD = 115200;

const unsigned long PERIOD_US = 1000000 / RATE_HZ;
unsigned long dueUs;
byte counter;

void setup() {
  Serial.begin(BAUD);
  dueUs = micros();
}

void loop() {
  // A signed difference stays right when micros() wraps round, after 71 minutes.
  long lateUs = (long)(micros() - dueUs);
  if (lateUs < 0) return;
  // After a hold-up, start again from now: catching up would send a burst of samples from one instant.
  dueUs += lateUs > (long)(10 * PERIOD_US) ? lateUs + PERIOD_US : PERIOD_US;

  Serial.print(counter++);
  for (int pin : PINS) {
    Serial.print(',');
    Serial.print(analogRead(pin));
  }
  Serial.println();
}
