//! A pack being built: an ONNX graph whose tensors lie outside it, in one aligned file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::Pod;
use prost::Message;
use sha2::{Digest, Sha256};

use super::format::{ALIGNMENT, FileCheck, GRAPH_FILE, MANIFEST_FILE, Manifest, VERSION, WEIGHTS_FILE};
use super::onnx::{self, AttributeType, DataType, Dimension, Entry};

const DOMAIN: &str = "aforesaid";

pub trait Element: Pod {
    const TYPE: DataType;
}

impl Element for u8 {
    const TYPE: DataType = DataType::Uint8;
}

impl Element for i8 {
    const TYPE: DataType = DataType::Int8;
}

impl Element for u32 {
    const TYPE: DataType = DataType::Uint32;
}

impl Element for f32 {
    const TYPE: DataType = DataType::Float;
}

impl Element for f64 {
    const TYPE: DataType = DataType::Double;
}

pub enum Attribute<'a> {
    Int(usize),
    Flag(bool),
    Float(f32),
    Text(&'a str),
}

pub struct Pack {
    name: String,
    licence: String,
    graph: onnx::Graph,
    properties: Vec<Entry>,
    tensors: BTreeMap<String, (DataType, usize, Vec<u8>)>,
}

impl Pack {
    pub fn new(name: String, licence: String) -> Self {
        let graph = onnx::Graph { name: "encoder".to_owned(), ..Default::default() };
        Self { name, licence, graph, properties: Vec::new(), tensors: BTreeMap::new() }
    }

    /// Adds or replaces a tensor, and returns its name.
    pub fn tensor<T: Element>(&mut self, name: &str, values: &[T]) -> String {
        self.tensors.insert(name.to_owned(), (T::TYPE, values.len(), bytemuck::cast_slice(values).to_vec()));
        name.to_owned()
    }

    /// Adds a node, and returns the name of its output.
    pub fn node(&mut self, operator: &str, name: &str, inputs: &[&str], attributes: &[(&str, Attribute)]) -> String {
        self.graph.node.push(onnx::Node {
            op_type: operator.to_owned(),
            domain: DOMAIN.to_owned(),
            name: name.to_owned(),
            input: inputs.iter().map(|&input| input.to_owned()).collect(),
            output: vec![name.to_owned()],
            attribute: attributes.iter().map(attribute).collect(),
        });
        name.to_owned()
    }

    /// Declares the graph's two inputs, and its first output.
    pub fn close_graph(&mut self, output: &str, width: usize) {
        self.graph.input = vec![
            value("rows", DataType::Float, "tokens", Some(width)),
            value("lengths", DataType::Uint32, "texts", None),
        ];
        self.output(output, "texts", width);
    }

    /// Declares an output, with a row for each of the "texts" or "tokens".
    pub fn output(&mut self, output: &str, rows: &str, width: usize) {
        self.graph.output.push(value(output, DataType::Float, rows, Some(width)));
    }

    pub fn property(&mut self, key: &str, value: String) {
        self.properties.push(entry(key, value));
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut graph = self.graph.clone();
        let (mut weights, mut offsets) = (Vec::<u8>::new(), BTreeMap::new());
        for (name, (data_type, count, bytes)) in &self.tensors {
            // The layers that the bodies have in common are stored once.
            let offset = *offsets.entry(bytes).or_insert_with(|| {
                weights.resize(weights.len().next_multiple_of(ALIGNMENT), 0);
                weights.extend(bytes);
                weights.len() - bytes.len()
            });
            graph.initializer.push(onnx::Tensor {
                name: name.clone(),
                data_type: *data_type as i32,
                dims: vec![*count as i64],
                data_location: onnx::EXTERNAL_DATA,
                external_data: vec![
                    entry("location", WEIGHTS_FILE),
                    entry("offset", offset),
                    entry("length", bytes.len()),
                ],
            });
        }
        let graph = onnx::Model {
            ir_version: 8,
            producer_name: DOMAIN.to_owned(),
            opset_import: vec![onnx::OperatorSet { domain: DOMAIN.to_owned(), version: VERSION.into() }],
            graph: Some(graph),
            metadata_props: self.properties.clone(),
        }
        .encode_to_vec();
        let digest = Sha256::new().chain_update(&graph).chain_update(&weights).finalize();
        let manifest = serde_json::to_vec_pretty(&Manifest {
            format: VERSION,
            name: self.name.clone(),
            licence: self.licence.clone(),
            tag: format!("{}-{}", self.name.rsplit('/').next().unwrap_or_default(), hex::encode(&digest[..6])),
            graph: FileCheck::of(&graph),
            weights: FileCheck::of(&weights),
        })?;
        for (file, content) in [(WEIGHTS_FILE, weights), (GRAPH_FILE, graph), (MANIFEST_FILE, manifest)] {
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(file), content))
                .with_context(|| format!("cannot write {file} in {}", folder.display()))?;
        }
        Ok(())
    }
}

fn entry(key: &str, value: impl ToString) -> Entry {
    Entry { key: key.to_owned(), value: value.to_string() }
}

fn attribute((name, value): &(&str, Attribute)) -> onnx::Attribute {
    let of =
        |kind: AttributeType| onnx::Attribute { name: (*name).to_owned(), kind: kind as i32, ..Default::default() };
    match *value {
        Attribute::Int(number) => onnx::Attribute { int: number as i64, ..of(AttributeType::Int) },
        Attribute::Flag(on) => onnx::Attribute { int: on.into(), ..of(AttributeType::Int) },
        Attribute::Float(f) => onnx::Attribute { float: f, ..of(AttributeType::Float) },
        Attribute::Text(text) => onnx::Attribute { text: text.into(), ..of(AttributeType::String) },
    }
}

fn value(name: &str, element: DataType, rows: &str, width: Option<usize>) -> onnx::Value {
    let mut dims = vec![Dimension { name: Some(rows.to_owned()), size: None }];
    dims.extend(width.map(|width| Dimension { name: None, size: Some(width as i64) }));
    let tensor = onnx::TensorType { element: element as i32, shape: Some(onnx::Shape { dims }) };
    onnx::Value { name: name.to_owned(), kind: Some(onnx::Type { tensor: Some(tensor) }) }
}
