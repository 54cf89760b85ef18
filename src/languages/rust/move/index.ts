import type { Mover } from "../../../refactor/moving";

export const mover = {} as Mover;
