// The entry of a worker thread.
import { parentPort, workerData } from "node:worker_threads";
import { takeJobs } from "./threads";

void takeJobs(workerData, (index, reading) => parentPort?.postMessage([index, reading]));
