//! The pack's ONNX graph, run by tract. Only our four operators are wired in, so the linker drops the rest of tract.
//!
//! Values are matrices with a row for each token. Texts lie end to end, unpadded, and `lengths` says where each ends.
//! No operator uses fused multiply-add or the platform's `exp`, so every build gives the same bits.

mod attention;
mod linear;
mod math;
mod norm;
mod pool;

use std::fmt;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use rustc_hash::FxHashMap;
use tract_onnx::pb::{GraphProto, NodeProto};
use tract_onnx::tract_core::internal::*;
use wide::f32x4;

use self::attention::Attention;
use self::linear::Linear;
use self::norm::Norm;
use self::pool::Pool;
use super::kernel::Kernel;
use super::weights::{View, Weights};

pub struct Graph {
    plan: Arc<TypedSimplePlan>,
    width: usize,
}

impl Graph {
    /// Runs only the nodes that lead to the output of this number.
    pub fn new(
        graph: &GraphProto,
        output: usize,
        width: usize,
        weights: &Weights,
        kernel: Kernel,
    ) -> TractResult<Self> {
        let mut model = TypedModel::default();
        let [tokens, texts] = ["tokens", "texts"].map(|name| model.sym(name).to_dim());
        let mut outlets = FxHashMap::from_iter([
            ("rows", model.add_source("rows", f32::fact([tokens, width.to_dim()]))?),
            ("lengths", model.add_source("lengths", u32::fact([texts]))?),
        ]);
        for node in &graph.node {
            let definition = Definition { node, weights };
            let operator: Arc<dyn Operator> = match node.op_type.as_str() {
                "Attention" => Arc::new(Attention::new(&definition)?),
                "Linear" => Arc::new(Linear::new(&definition, kernel)?),
                "Norm" => Arc::new(Norm::new(&definition)?),
                "Pool" => Arc::new(Pool::new(&definition)?),
                other => bail!("the graph has an unknown operator, {other}"),
            };
            // The other inputs are weights, which the operator reads in place.
            let inputs: Vec<_> = node.input.iter().filter_map(|name| outlets.get(name.as_str()).copied()).collect();
            let wired = model.wire_node(&node.name, Wired { name: node.name.clone(), operator }, &inputs)?;
            outlets.insert(node.output.first().context("a node has no output")?, wired[0]);
        }
        let output = graph.output.get(output).and_then(|output| outlets.get(output.name.as_str()));
        model.select_output_outlets(&[*output.context("the graph has no output")?])?;
        let options = RunOptions { skip_order_opt_ram: true, ..RunOptions::default() };
        Ok(Self { plan: TypedSimplePlan::new_with_options(model, &options)?, width })
    }

    /// `rows` has a row for each token.
    pub fn run(&self, rows: &[f32], lengths: &[u32]) -> TractResult<Vec<f32>> {
        let rows = Tensor::from_shape(&[rows.len() / self.width, self.width], rows)?;
        let lengths = Tensor::from_shape(&[lengths.len()], lengths)?;
        let outputs = self.plan.run(tvec![rows.into(), lengths.into()])?;
        Ok(cast_slice(outputs[0].as_bytes()).to_vec())
    }
}

/// A node of the graph, as an operator's constructor sees it.
struct Definition<'a> {
    node: &'a NodeProto,
    weights: &'a Weights,
}

impl Definition<'_> {
    fn has_input(&self, index: usize) -> bool {
        self.node.input.get(index).is_some_and(|name| !name.is_empty())
    }

    fn weights<T: Pod>(&self, index: usize) -> TractResult<View<T>> {
        self.weights.view(self.node.input.get(index).with_context(|| format!("{} lacks an input", self.node.name))?)
    }
}

/// What an operator is given. Widths are counted in vectors of four values.
struct Operands<'a> {
    rows: &'a [f32x4],
    width: usize,
    /// The second input, for the operators that take one: either a matrix to add, or each text's token count.
    residual: Option<&'a [f32x4]>,
    lengths: &'a [u32],
}

impl Operands<'_> {
    fn texts(&self) -> impl Iterator<Item = &[f32x4]> {
        let mut rest = self.rows;
        self.lengths.iter().map_while(move |&length| rest.split_off(..length as usize * self.width))
    }
}

trait Operator: Send + Sync {
    /// The output's width, or `None` if the input's does not suit.
    fn width(&self, input: usize) -> Option<usize>;

    /// Whether the output has a row for each text, and not for each token.
    fn pools(&self) -> bool {
        false
    }

    fn apply(&self, operands: &Operands, output: &mut [f32x4]);
}

/// An operator as tract sees it.
#[derive(Clone)]
struct Wired {
    name: String,
    operator: Arc<dyn Operator>,
}

impl Wired {
    fn width(&self, columns: usize) -> TractResult<usize> {
        let width = self.operator.width(columns / 4).filter(|&width| width > 0);
        width.with_context(|| format!("{} cannot take {columns} columns", self.name))
    }

    fn rows_from(&self) -> usize {
        usize::from(self.operator.pools())
    }
}

impl fmt::Debug for Wired {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

impl PartialEq for Wired {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.operator, &other.operator)
    }
}

impl Eq for Wired {}

impl Op for Wired {
    fn name(&self) -> StaticName {
        self.name.clone().into()
    }

    op_as_typed_op!();
}

impl EvalOp for Wired {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let columns = inputs[0].shape()[1];
        let second = |rank| inputs.get(1).filter(|input| input.rank() == rank).map(|input| input.as_bytes());
        let operands = Operands {
            rows: cast_slice(inputs[0].as_bytes()),
            width: columns / 4,
            residual: second(2).map(cast_slice),
            lengths: second(1).map(cast_slice).unwrap_or_default(),
        };
        let mut output = Tensor::zero::<f32>(&[inputs[self.rows_from()].shape()[0], self.width(columns)? * 4])?;
        self.operator.apply(&operands, cast_slice_mut(output.as_bytes_mut()));
        Ok(tvec![output.into()])
    }
}

impl TypedOp for Wired {
    as_op!();

    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        ensure!(inputs.len() > self.rows_from() && inputs[0].rank() == 2, "{} has the wrong inputs", self.name);
        ensure!(!self.operator.pools() || inputs[1].rank() == 1, "{} is not given the lengths", self.name);
        let columns = self.width(inputs[0].shape[1].to_usize()?)? * 4;
        Ok(tvec![f32::fact([inputs[self.rows_from()].shape[0].clone(), columns.to_dim()])])
    }
}
