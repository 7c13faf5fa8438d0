import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { codeOf, messageOf } from '../../base/errors.ts';
import type { FindingCode } from '../../base/finding-codes.ts';
import { UnfitSubject } from '../../base/findings.ts';
import { isJsonObject, type JsonObject } from '../../base/json.ts';
import { sum } from '../../base/lists.ts';
import type { DriverContext, Surroundings } from '../driver.ts';
import { externalWeights } from './external-weights.ts';
import { hubSource } from './hub.ts';
import { isInnerPath, type OnnxSettings } from './settings.ts';
import { folderSource, hashFile, type ModelFile, type ModelSource, trainedSource } from './source.ts';

const USUAL_GRAPHS = ['model.onnx', 'onnx/model.onnx'];

/** A model's files on this machine, hashed. */
export interface Model {
  origin: ModelSource['origin'];
  graphName: string;
  graph: ModelFile;
  /** By the name that the graph gives them. */
  weights: Map<string, ModelFile>;
  /** The size of the graph with its weights. */
  bytes: number;
  tokenizer: ModelFile;
  /** config.json and tokenizer_config.json; empty where the model has none. */
  config: JsonObject;
  tokenizerConfig: JsonObject;
  /** Whether the graph and its weights still are what was hashed. */
  unchanged(): Promise<boolean>;
}

export async function locateModel(settings: OnnxSettings, context: DriverContext): Promise<Model> {
  const source = settings.trained
    ? await trainedSource(settings.trained, context)
    : settings.hub && context.location === null
      ? await hubSource(settings.hub, context)
      : folderSource(context.location);
  try {
    const model = await gather(source, settings);
    source.keep();
    return model;
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error;
    throw new UnfitSubject({
      code: 'model-missing',
      message: 'A file of the model may not be read.',
      remedy: 'Check the permissions of its folder.',
      detail: messageOf(error),
    });
  }
}

export async function localFiles(
  settings: OnnxSettings,
  surroundings: Surroundings,
): Promise<Map<string, string> | undefined> {
  if (settings.hub && surroundings.location === null) return undefined;
  const source = settings.trained
    ? await trainedSource(settings.trained, surroundings)
    : folderSource(surroundings.location);
  const files = new Map<string, string>();
  await gather(
    { ...source, get: (name) => (files.set(name, join(source.folder, name)), source.get(name)) },
    settings,
  );
  return files;
}

async function gather(source: ModelSource, settings: OnnxSettings): Promise<Model> {
  const graphName = findGraph(source, settings.file);
  const besideGraph = (file: string): string => posix.join(posix.dirname(graphName), file);
  const find = (file: string): string | undefined =>
    [besideGraph(file), file].find((name) => source.has(name));
  const tokenizerName = find('tokenizer.json');
  if (tokenizerName === undefined) throw needsExport(source, 'tokenizer-missing', 'tokenizer.json');

  const tokenizer = await source.get(tokenizerName);
  const config = await readConfig(source, find('config.json'));
  const tokenizerConfig = await readConfig(source, find('tokenizer_config.json'));
  const graph = await source.get(graphName);
  const weights = new Map<string, ModelFile>();
  for (const name of weightNames(graph, graphName)) {
    if (!isInnerPath(name) || !source.has(besideGraph(name))) throw weightsMissing(source, name);
    weights.set(name, await source.get(besideGraph(name)));
  }
  const files = [graph, ...weights.values()];
  const bytes = sum(files.map((file) => file.bytes));
  const unchanged = watchFiles(files);
  return {
    origin: source.origin,
    graphName,
    graph,
    weights,
    bytes,
    tokenizer,
    config,
    tokenizerConfig,
    unchanged,
  };
}

function findGraph(source: ModelSource, file: string | null): string {
  const found = (file === null ? USUAL_GRAPHS : [posix.normalize(file)]).find((name) => source.has(name));
  if (found !== undefined) return found;
  if (file === null) throw needsExport(source, 'model-missing', 'ONNX file (model.onnx or onnx/model.onnx)');
  throw new UnfitSubject({
    code: 'model-missing',
    message: `The model has no file ${file}.`,
    remedy: "Correct `file`; it is a path from the model's top folder.",
    detail: source.folder,
  });
}

function needsExport({ exportCommand, folder }: ModelSource, code: FindingCode, what: string): UnfitSubject {
  const otherName = code === 'model-missing' ? 'If its graph has another name, give that as `file`. ' : '';
  return new UnfitSubject({
    code,
    message: `The model has no ${what}.`,
    remedy: `${otherName}Export it and set \`model\` to the new folder: ${exportCommand.public}`,
    detail: exportCommand.exact === exportCommand.public ? undefined : `${folder}: ${exportCommand.exact}`,
  });
}

function weightsMissing(source: ModelSource, name: string): UnfitSubject {
  return new UnfitSubject({
    code: 'model-missing',
    message: 'The graph keeps its weights in another file, which is not in its folder.',
    remedy: 'Copy that file beside the graph, under the name that it had when it was exported.',
    detail: `${name} in ${source.folder}`,
  });
}

function weightNames(graph: ModelFile, graphName: string): string[] {
  try {
    return externalWeights(graph.path);
  } catch (error) {
    throw new UnfitSubject({
      code: 'graph-broken',
      message: `${graphName} is not a whole ONNX file (${graph.bytes} bytes).`,
      remedy: 'Download or export it again. In a git clone, run `git lfs pull`.',
      detail: `${graph.path}: ${messageOf(error)}`,
    });
  }
}

export async function readConfig(source: ModelSource, name: string | undefined): Promise<JsonObject> {
  if (name === undefined) return {};
  const { path } = await source.get(name);
  try {
    // Python writes Infinity for a tokenizer without a limit.
    const text = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
    const config: unknown = JSON.parse(text.replace(/(?<=":\s*)(?:-?Infinity|NaN)\b/g, 'null'));
    return isJsonObject(config) ? config : {};
  } catch (error) {
    throw new UnfitSubject({
      code: 'config-broken',
      message: `The model's ${name} is not JSON.`,
      remedy: 'Download or export it again.',
      detail: `${path}: ${messageOf(error)}`,
    });
  }
}

/** Hashes again only when a file's size or date has moved. */
function watchFiles(files: readonly ModelFile[]): () => Promise<boolean> {
  const stamp = (): string =>
    files
      .map(({ path }) => statSync(path, { throwIfNoEntry: false }))
      .map((stats) => `${stats?.size} ${stats?.ctimeMs}`)
      .join();
  let checked = stamp();
  return async () => {
    const now = stamp();
    if (now === checked) return true;
    for (const { path, digest } of files)
      if ((await hashFile(path).catch(() => null))?.digest !== digest) return false;
    checked = now;
    return true;
  };
}
