import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
const markdown = unified().use(remarkParse).use(remarkGfm);

const within = (node) => [node, ...(node.children ?? []).flatMap(within)];
const nodesOf = (page) => within(markdown.parse(readFileSync(page, 'utf8')));

/** The anchor that GitHub gives a heading. */
function anchorOf(heading) {
  const text = within(heading).map(({ value }) => value ?? '');
  return text
    .join('')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

test('every relative link in the README and the manual leads to a file, and to its heading', () => {
  const paths = globSync(['README.md', 'docs/**/*.md'], { cwd: ROOT }).map((page) => join(ROOT, page));
  const pages = new Map(paths.map((page) => [page, nodesOf(page)]));
  const links = [...pages].flatMap(([page, nodes]) =>
    nodes.filter(({ url }) => url && !URL.canParse(url)).map(({ url }) => ({ page, url })),
  );

  const broken = links.filter(({ page, url }) => {
    const [path, anchor] = url.split('#');
    const target = path ? resolve(dirname(page), path) : page;
    if (!anchor) return !existsSync(target);
    return !pages.get(target)?.some((node) => node.type === 'heading' && anchorOf(node) === anchor);
  });

  expect(links).not.toEqual([]);
  expect(broken).toEqual([]);
});
