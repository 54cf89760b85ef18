import type { Mover } from "../../../refactor/moving";
import { moveFiles } from "./move-files";
import { moveSymbols } from "./move-symbols";

export const mover: Mover = { moveSymbols, moveFiles };
