/** Befunge-93's space: a torus of signed bytes. */
export const COLUMNS = 80;
export const ROWS = 25;

export const BEFUNGE_93 = '0123456789+-*/%!`><^v?_|":\\$.,#gp&~@ ';
