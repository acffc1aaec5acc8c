// Draws a model from any side. Browsers allow few WebGL contexts, so all pictures share one.

import { request } from "../api.js";
import * as three from "../vendor/three.js";

const DISTANCE = 4;
const START_HEADING = (35 * Math.PI) / 180; // the still picture is taken from this heading and elevation
const START_ELEVATION = (25 * Math.PI) / 180;

const renderer = new three.WebGLRenderer({ antialias: true });
renderer.setClearColor("white");
const camera = new three.PerspectiveCamera(29, 1, 0.1, 20);
camera.up.set(0, 0, 1);
const light = new three.DirectionalLight("white", 1.9);
light.position.set(-1.5, 2.5, 0);
camera.add(light);

const surface = new three.MeshLambertMaterial({ color: "#c4c9cc", flatShading: true, side: three.DoubleSide, fog: false });
const dots = new three.PointsMaterial({ color: "#0b4f4a", size: 0.075 });

/** Fetches a model in the binary form of `api/items/ID/model`, and resolves to an object that draws it. */
export async function turntable(address) {
  const bytes = await (await request(address)).arrayBuffer();
  const [vertices, faces] = new Uint32Array(bytes, 0, 2);
  const geometry = new three.BufferGeometry();
  geometry.setAttribute("position", new three.BufferAttribute(new Float32Array(bytes, 8, 3 * vertices), 3));
  if (faces) geometry.setIndex(new three.BufferAttribute(new Uint32Array(bytes, 8 + 12 * vertices), 1));
  const scene = new three.Scene();
  scene.fog = new three.Fog("white", DISTANCE - 0.8, DISTANCE + 1.6); // far dots fade, which shows depth
  scene.add(new three.AmbientLight("white", 0.8), faces ? new three.Mesh(geometry, surface) : new three.Points(geometry, dots));

  return {
    /** Draws the model as turned by the pointer, whose position in the picture is given from 0 to 1. */
    draw(canvas, across, down) {
      const heading = START_HEADING - (across - 0.5) * 2 * Math.PI;
      const elevation = Math.min(START_ELEVATION + (down - 0.5) * 2.2, 1.5);
      camera.position.setFromSphericalCoords(DISTANCE, Math.PI / 2 - elevation, heading);
      camera.position.set(camera.position.x, -camera.position.z, camera.position.y); // three.js has y up, and the model z
      camera.lookAt(0, 0, 0);
      const side = Math.ceil(canvas.clientHeight * devicePixelRatio);
      canvas.width = canvas.height = side;
      if (renderer.domElement.width !== side) renderer.setSize(side, side, false);
      renderer.render(scene.add(camera), camera);
      canvas.getContext("2d").drawImage(renderer.domElement, 0, 0);
    },
    dispose: () => geometry.dispose(),
  };
}
