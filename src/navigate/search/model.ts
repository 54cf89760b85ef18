// The embedding model behind --semantic. It is an optional package, and only `fetchModel` downloads anything.
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { attempt, Exit, Failure, MissingTool, messageOf } from "../../base/errors";
import { makePrivateFolder, packageRoot, stateFolder } from "../../base/folders";

export const MODEL = "Xenova/all-MiniLM-L6-v2";
const PACKAGE = "@huggingface/transformers";

/** Gives one vector of unit length for each text. */
export type Embed = (texts: string[]) => Promise<Float32Array[]>;

type Extractor = (texts: string[], options: object) => Promise<{ data: Float32Array; dims: number[] }>;
interface Transformers {
  env: { cacheDir: string; localModelPath: string; allowRemoteModels: boolean };
  pipeline(task: string, model: string, options: object): Promise<Extractor>;
}

export function modelFolder(): string {
  return resolve(process.env.AST_LENS_MODEL_DIR || join(stateFolder(), "models"));
}

async function load(mayDownload: boolean): Promise<Embed> {
  const require = createRequire(join(packageRoot, "package.json"));
  if (!attempt(() => require.resolve(PACKAGE)))
    throw new MissingTool(PACKAGE, `run npm install --no-save ${PACKAGE} in ${packageRoot}`);
  const { env, pipeline }: Transformers = require(PACKAGE);
  Object.assign(env, {
    cacheDir: modelFolder(),
    localModelPath: modelFolder(),
    allowRemoteModels: mayDownload,
  });
  const extract = await pipeline("feature-extraction", MODEL, { dtype: "q8" }).catch((error) => {
    throw mayDownload
      ? new Failure(`could not fetch ${MODEL}: ${messageOf(error)}`, Exit.missingTool)
      : new MissingTool(`the model ${MODEL}`, "run ast-lens fetch-model");
  });
  // One at a time: a quantised model's answer depends on the other texts of a batch.
  return async (texts) => {
    const vectors: Float32Array[] = [];
    for (const text of texts)
      vectors.push((await extract([text], { pooling: "mean", normalize: true })).data);
    return vectors;
  };
}

export const loadModel = (): Promise<Embed> => load(false);

export async function fetchModel(): Promise<void> {
  makePrivateFolder(modelFolder());
  await load(true);
}
