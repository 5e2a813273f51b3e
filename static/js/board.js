// A live page with no scenes: the host's, the herald's and a giver's.
import "./crier.js";
import { connect } from "./live.js";
import "./buttons.js";
import { apply } from "./regions.js";

connect(apply);
