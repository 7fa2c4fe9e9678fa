/** The keyboard is in a decision's form or a dialog's field, which nothing but the user may take away. */
export function isFillingIn(): boolean {
  return Boolean(document.activeElement?.closest('.decision-form, dialog .input'));
}

/** Puts the keyboard in a form's first field. One that was typed in before goes on at its end. */
export function enterForm(form: Element | null | undefined, atEnd: boolean): void {
  const input = form?.querySelector<HTMLElement>('.input');
  input?.focus();
  if (atEnd && input instanceof HTMLTextAreaElement) input.selectionStart = input.value.length;
  form?.scrollIntoView({ block: 'nearest' });
}
