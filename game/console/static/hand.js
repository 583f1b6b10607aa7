// Draws an arm from the points that hand_view.py makes, as seen from its inner side and from above.

const WRIST = 0;
const ELBOW = 21;
const DIGITS = [1, 5, 9, 13, 17];
const PALM = [WRIST, 1, 5, 9, 13, 17];
const VIEW_MM = 340;
const SKIN = "#f2c9ab";
const OUTLINE = "#6d4630";

// Each part is its points, and how thick it is in millimetres.
const PARTS = [
  [[ELBOW, WRIST], 50],
  [[...PALM, WRIST], 26],
  ...DIGITS.flatMap((first) => [0, 1, 2].map((bone) => [[first + bone, first + bone + 1], (first === 1 ? 23 : 19) - 2 * bone])),
];

function trace(pen, points, width, colour) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.lineWidth = width;
  pen.strokeStyle = pen.fillStyle = colour;
  pen.stroke();
  if (points.length > 2) pen.fill();
}

function drawView(pen, points) {
  const depth = ([numbers]) => numbers.reduce((sum, number) => sum + points[number][2], 0) / numbers.length;
  const parts = PARTS.toSorted((first, second) => depth(first) - depth(second));
  parts.forEach(([numbers, width], place) => {
    trace(pen, numbers.map((number) => points[number]), width + 3, OUTLINE);
    // Parts that join are filled again, so that no outline is left across a joint.
    for (const [others, otherWidth] of parts.slice(0, place + 1)) {
      if (others.some((number) => numbers.includes(number))) {
        pen.save();
        pen.beginPath();
        const joint = points[others.find((number) => numbers.includes(number))];
        if (others !== numbers) pen.arc(joint[0], joint[1], width / 2 + 2.5, 0, 2 * Math.PI), pen.clip();
        trace(pen, others.map((number) => points[number]), otherWidth, SKIN);
        pen.restore();
      }
    }
  });
}

export function drawHand(canvas, row) {
  const pen = canvas.getContext("2d");
  pen.reset();
  if (!row) return;
  const mirror = canvas.dataset.side === "left" ? -1 : 1;
  const points = Array.from({ length: row.length / 3 }, (_, number) => row.slice(3 * number, 3 * number + 3));
  // Each view gives right, down and toward the viewer, and where the wrist lies in its half of the canvas.
  const views = [
    [([x, y, z]) => [mirror * z, -y, -x], 0.5 + 0.13 * mirror, 0.5],
    [([x, y, z]) => [mirror * x, z, y], 0.5, 0.66],
  ];
  const half = canvas.width / 2;
  views.forEach(([project, across, down], number) => {
    pen.save();
    pen.beginPath();
    pen.rect(number * half, 0, half, canvas.height);
    pen.clip();
    pen.translate((number + across) * half, down * canvas.height);
    pen.scale(half / VIEW_MM, half / VIEW_MM);
    pen.lineCap = pen.lineJoin = "round";
    drawView(pen, points.map(project));
    pen.restore();
  });
  pen.fillStyle = "white";
  pen.fillRect(half - 3, 0, 6, canvas.height);
}
