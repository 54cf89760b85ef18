declare module "strongly-connected-components" {
  export default function components(successors: number[][]): { components: number[][] };
}
