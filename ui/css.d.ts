declare module "*.css" {
  /** The sheet's source, when it is imported `with { type: "text" }`. */
  const text: string;
  export default text;
}
