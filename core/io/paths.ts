import { isAbsolute, relative, sep } from 'node:path';

/** How many levels `path` lies below `folder`; negative when it is not inside it. */
export function depthBelow(folder: string, path: string): number {
  const route = relative(folder, path);
  const names = route.split(sep).filter(Boolean);
  return names[0] === '..' || isAbsolute(route) ? -1 : names.length;
}

/** Never look at such a path if an agent named it: that would make a network request on the agent's behalf. */
export function isNetworkPath(path: string): boolean {
  return /^[/\\]{2}/.test(path);
}
