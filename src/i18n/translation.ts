/** Every key of the English. A count that English words one way may get a singular of its own, as `key_one`. */
export type Translation<English> = {
  [Key in keyof English]: English[Key] extends string ? string : Translation<English[Key]>;
} & {
  [Key in keyof English & string as English[Key] extends `${string}{{count${string}` ? `${Key}_one` : never]?: string;
};

/** What a language's index.ts exports as its default. A key that is missing is shown in English. */
export type Texts = { [key: string]: string | Texts | undefined };
